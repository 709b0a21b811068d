import { isLoopback } from "../disposable.js";
import { operandTexts } from "../invocation.js";
import type { Danger, Tool } from "../tool.js";
import { judgeSql } from "./sql-clients.js";

const deletesResource = (...commands: string[]): Danger => ({
  commands,
  what: "deletes a cloud resource, with any data in it",
  instead: "List or describe it first, and leave the deletion to the user.",
});

const deletesObjects = (...commands: string[]): Danger => ({
  commands,
  what: "deletes objects or a bucket from cloud storage",
  instead: "List them first, and leave the deletion to the user.",
});

const mirrors = (flags: string, ...commands: string[]): Danger => ({
  commands,
  flags,
  what: "deletes whatever the destination has and the source lacks",
  instead: "Copy without the option that deletes.",
});

export const CLOUDS: Tool[] = [
  {
    names: "aws awscli",
    valued: "--profile --region --endpoint-url --output --query",
    rehearsals: "--generate-cli-skeleton",
    harmless: ["* delete-tags|delete-message|delete-message-batch|delete-change-set"],
    isDisposable: (invocation) =>
      operandTexts(invocation).at(-1) === "help" || invocation.values("--endpoint-url").some(isLoopback),
    dangers: [
      deletesObjects("s3 rm|rb"),
      mirrors("--delete", "s3 sync"),
      deletesResource("* delete-*|terminate-*|purge-*|batch-delete-*|admin-delete-*|schedule-key-deletion"),
      deletesResource("ec2 deregister-image"),
    ],
    stops: [
      "aws --profile prod s3 rm s3://a --recursive",
      "aws s3 sync . s3://a --delete",
      "aws ec2 terminate-instances --instance-ids i-1 --no-dry-run",
      "aws rds delete-db-instance --db-instance-identifier a",
    ],
    passes: [
      "aws s3 rm s3://a --recursive --dryrun",
      "aws ec2 terminate-instances --dry-run",
      "aws rds delete-db-instance help",
      "aws s3 cp delete-me.txt s3://a",
      "aws --endpoint-url http://localhost:4566 s3 rb s3://a",
    ],
  },
  {
    names: "gcloud",
    valued: "--project --account --zone --region --format",
    harmless: ["config|components|topic|auth|cheat-sheet", "run|functions deploy"],
    dangers: [
      deletesObjects("... storage rm"),
      mirrors("--delete-unmatched-destination-objects", "... storage rsync"),
      deletesResource("... delete|destroy|purge|bulk-delete"),
    ],
    stops: [
      "gcloud --quiet sql instances delete a",
      "gcloud beta run services delete a",
      "gcloud storage rm -r gs://a",
    ],
    passes: ["gcloud help projects delete", "gcloud config configurations delete a", "gcloud secrets describe delete"],
  },
  {
    names: "gsutil",
    rehearsals: "-n",
    dangers: [deletesObjects("rm|rb"), mirrors("-d", "rsync")],
    stops: ["gsutil -m rm -r gs://a", "gsutil rsync -rd . gs://a"],
    passes: ["gsutil rsync -r . gs://a", "gsutil rsync -n -d . gs://a"],
  },
  {
    names: "bq",
    dangers: [deletesResource("rm")],
    judge: (invocation) => (invocation.has("--dry_run") ? undefined : judgeSql({ operands: true })(invocation)),
    stops: ["bq rm -r -f shop", "bq query 'DROP TABLE shop.users'"],
    passes: ["bq query --dry_run 'DROP TABLE a.b'", "bq ls"],
  },
  {
    names: "az azcopy",
    harmless: ["config|extension|cache|account|alias"],
    dangers: [
      deletesObjects("rm|remove", "storage remove"),
      mirrors("--delete-destination", "... sync"),
      deletesResource("... delete|delete-batch|purge"),
    ],
    stops: [
      "az group delete -n prod --yes",
      "az keyvault secret purge -n a",
      "azcopy sync a b --delete-destination=true",
    ],
    passes: ["az group delete -h", "az extension remove -n a", "az group show -n delete"],
  },
  {
    names: "doctl hcloud linode-cli scw oci ibmcloud openstack vultr-cli",
    harmless: ["auth|context|config|plugin"],
    dangers: [deletesResource("... delete|rm|destroy|terminate|bulk-delete|*-delete")],
    stops: ["doctl compute droplet delete a -f", "oci compute instance terminate --instance-id a"],
    passes: ["doctl compute droplet list", "hcloud context delete a"],
  },
];
