import type { Tool } from "../tool.js";

const DESTROYS = "destroys deployed infrastructure, with the data in it";
const FORGETS = "removes the record of deployed infrastructure from the state";
const PLAN_FIRST = "Run plan -destroy to show what would go.";

export const INFRASTRUCTURE: Tool[] = [
  {
    names: "terraform tofu terragrunt",
    harmless: ["plan", "run-all|run plan"],
    dangers: [
      { commands: ["destroy|destroy-all", "run-all|run destroy"], what: DESTROYS, instead: PLAN_FIRST },
      { commands: ["... apply"], flags: "-destroy --destroy", what: DESTROYS, instead: PLAN_FIRST },
      { commands: ["apply"], flags: "-replace --replace", what: "destroys a resource and makes it anew" },
      { commands: ["state rm|remove"], what: FORGETS, instead: "Use a removed block, which a plan shows first." },
      { commands: ["workspace delete", "state push"], flags: "-force --force", what: FORGETS },
    ],
    stops: [
      "terraform -chdir=infra destroy -auto-approve",
      "tofu apply -auto-approve -destroy",
      "terragrunt run --all destroy",
      "terraform state rm aws_db_instance.a",
      "tofu state remove aws_db_instance.a",
      "terraform workspace delete -force prod",
    ],
    passes: [
      "terraform plan -destroy -out destroy",
      "terraform apply plan.out",
      "terraform destroy -help",
      "terraform state rm -dry-run a.b",
      "terraform workspace delete empty",
    ],
  },
  {
    names: "pulumi",
    valued: "-s --stack -C --cwd",
    rehearsals: "--preview-only",
    dangers: [
      { commands: ["destroy|down"], what: DESTROYS, instead: "Add --preview-only to show what would go." },
      { commands: ["stack rm|remove", "state delete|remove|rm"], what: FORGETS },
    ],
    stops: ["pulumi state remove urn:a", "pulumi -s prod destroy --yes", "pulumi stack rm prod"],
    passes: ["pulumi destroy --preview-only", "pulumi up", "pulumi config rm a"],
  },
  {
    names: "nomad",
    dangers: [
      { commands: ["stop", "job stop"], flags: "-purge --purge", what: "removes a job and its history" },
      {
        commands: ["volume delete", "volume snapshot delete", "var purge", "namespace delete"],
        what: "deletes stored data from a cluster",
      },
      { commands: ["operator snapshot restore"], what: "replaces a cluster's state with a snapshot" },
    ],
    stops: [
      "nomad job stop -purge api",
      "nomad var purge a",
      "nomad volume snapshot delete a b",
      "nomad operator snapshot restore a.snap",
    ],
    passes: ["nomad job stop api", "nomad operator snapshot save a.snap"],
  },
  {
    names: "cdk aws-cdk cdktf sam serverless sls sst azd amplify vagrant",
    dangers: [{ commands: ["destroy|delete|remove|down"], what: DESTROYS }],
    stops: ["npx aws-cdk destroy --all", "sam delete", "sls remove --stage prod", "azd down", "vagrant destroy -f"],
    passes: ["cdk diff", "vagrant box remove a", "serverless deploy"],
  },
];
