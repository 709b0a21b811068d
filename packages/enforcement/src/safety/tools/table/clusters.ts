import { type Invocation, operandTexts } from "../invocation.js";
import type { Tool } from "../tool.js";

const REPLACEABLE = /^(po|pods?|jobs?|rs|replicasets?)(\/|$)/;
const PREVIEW = "Run it with --dry-run=client to show what would go.";

/** Deleting a pod is the usual way to restart it. */
function deletesOnlyReplaceable(invocation: Invocation): boolean {
  const operands = operandTexts(invocation);
  const [kind = "", ...names] = operands.slice(operands.indexOf("delete") + 1);
  const kinds = kind.includes("/") ? [kind, ...names] : kind.split(",");

  return kinds.every((each) => REPLACEABLE.test(each)) && !invocation.has("--all -A --all-namespaces");
}

export const CLUSTERS: Tool[] = [
  {
    names: "kubectl oc k",
    valued:
      "-n --namespace --context --cluster --kubeconfig -l --selector -f --filename -k -o --grace-period --timeout --field-selector",
    dangers: [
      {
        commands: ["delete"],
        when: (invocation) => !deletesOnlyReplaceable(invocation),
        what: "deletes resources from a cluster, with any data that they hold",
        instead: PREVIEW,
      },
      { commands: ["apply"], flags: "--prune", what: "deletes resources that the files leave out", instead: PREVIEW },
      {
        commands: ["drain"],
        flags: "--delete-emptydir-data --delete-local-data",
        what: "deletes the data that pods keep on a node",
        instead: PREVIEW,
      },
      { commands: ["replace"], flags: "--force", what: "deletes resources and makes them anew", instead: PREVIEW },
    ],
    stops: [
      "kubectl drain a --delete-emptydir-data",
      "kubectl --context prod delete ns shop",
      "kubectl delete -n shop pvc/data",
      "kubectl delete -f app.yaml",
      "kubectl delete pods --all",
      "kubectl delete pod,pvc -l app=a",
      "kubectl delete ns shop --dry-run=none",
      "kubectl apply --prune -f . --all",
    ],
    passes: [
      "kubectl drain a --ignore-daemonsets",
      "kubectl delete pod web-1 -n shop",
      "kubectl delete ns shop --dry-run=server",
      "kubectl rollout restart deploy/web",
      "kubectl auth can-i delete pods",
      "kubectl config delete-context old",
      "kubectl -n delete apply -f a",
    ],
  },
  {
    names: "helm helmfile",
    valued: "-n --namespace --kube-context -f -e",
    dangers: [
      {
        commands: ["uninstall|un|delete|del|destroy"],
        what: "removes a release and its resources from a cluster",
        instead: "Upgrade the release, or roll it back.",
      },
    ],
    stops: ["helm -n shop uninstall db", "helmfile -e prod destroy"],
    passes: ["helm uninstall db --dry-run", "helm repo remove a", "helm plugin uninstall a", "helm rollback db 1"],
  },
  {
    names: "kind k3d minikube eksctl kops kubeadm flux",
    dangers: [
      {
        commands: ["delete|reset|uninstall", "cluster|node delete"],
        what: "deletes a cluster or a part of one, with its data",
      },
    ],
    stops: ["kind delete cluster", "eksctl delete cluster -n a", "kubeadm reset -f", "minikube node delete m02"],
    passes: ["minikube stop", "minikube image rm a"],
  },
];
