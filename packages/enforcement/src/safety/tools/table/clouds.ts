import { isLoopback } from "../disposable.js";
import { type Invocation, operandTexts } from "../invocation.js";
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

function usesLocalEndpoint({ values, environment }: Invocation): boolean {
  const endpoint = values("--endpoint-url").at(-1) ?? environment.AWS_ENDPOINT_URL;
  return endpoint !== undefined && isLoopback(endpoint);
}

export const CLOUDS: Tool[] = [
  {
    names: "aws awscli",
    valued: "--profile --region --endpoint-url --output --query",
    rehearsals: "--generate-cli-skeleton",
    harmless: ["* delete-tags|delete-message|delete-message-batch|delete-change-set"],
    isDisposable: (invocation) => operandTexts(invocation).at(-1) === "help" || usesLocalEndpoint(invocation),
    dangers: [
      deletesObjects("s3 rm|rb"),
      mirrors("--delete", "s3 sync"),
      deletesResource("* delete-*|terminate-*|purge-*|batch-delete-*|admin-delete-*|schedule-key-deletion"),
      deletesResource("ec2 deregister-image", "organizations close-account"),
    ],
    judge: judgeSql({ code: "--query-string --sql" }),
    stops: [
      "aws athena start-query-execution --query-string 'DROP TABLE a'",
      "aws --profile prod s3 rm s3://a --recursive",
      "aws s3 sync . s3://a --delete",
      "aws ec2 terminate-instances --instance-ids i-1 --no-dry-run",
      "aws rds delete-db-instance --db-instance-identifier a",
    ],
    passes: [
      "AWS_ENDPOINT_URL=http://localhost:4566 aws s3 rb s3://a",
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
      { commands: ["... sql backups restore"], what: "replaces a database with a backup" },
    ],
    judge: judgeSql({ code: "--ddl --sql" }),
    stops: [
      "gcloud sql backups restore 1 --restore-instance a",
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
    dangers: [deletesResource("rm"), { commands: ["load|query"], flags: "--replace", what: "replaces a table's data" }],
    judge: (invocation) => (invocation.has("--dry_run") ? undefined : judgeSql({ operands: true })(invocation)),
    stops: ["bq load --replace a.b c.csv", "bq rm -r -f shop", "bq query 'DROP TABLE shop.users'"],
    passes: ["bq query --dry_run 'DROP TABLE a.b'", "bq ls"],
  },
  {
    names: "az azcopy",
    harmless: ["config|extension|cache|account|alias"],
    dangers: [
      deletesObjects("rm|remove", "storage remove"),
      {
        ...mirrors("--delete-destination", "... sync"),
        when: ({ values }) => !/^false$/i.test(values("--delete-destination").join()),
      },
      // Unlike azcopy, this one deletes unless it is told not to.
      {
        commands: ["storage blob sync"],
        when: ({ values }) => !/^false$/i.test(values("--delete-destination").join()),
        what: "deletes whatever the destination has and the source lacks",
        instead: "Add --delete-destination false.",
      },
      {
        commands: ["deployment group create"],
        when: ({ values }) => /^complete$/i.test(values("--mode").join()),
        what: "deletes the resources that the template leaves out",
        instead: "Run what-if first, or use the incremental mode.",
      },
      deletesResource("... delete|delete-batch|purge"),
    ],
    stops: [
      "az storage blob sync -c a -s dist",
      "az deployment group create --mode Complete",
      "az group delete -n prod --yes",
      "az keyvault secret purge -n a",
      "azcopy sync a b --delete-destination=true",
    ],
    passes: [
      "az storage blob sync -c a -s dist --delete-destination false",
      "az group delete -h",
      "az extension remove -n a",
      "az group show -n delete",
    ],
  },
  {
    names: "doctl hcloud linode-cli scw oci ibmcloud openstack vultr-cli",
    harmless: ["auth|context|config|plugin"],
    dangers: [deletesResource("... delete|rm|destroy|terminate|bulk-delete|*-delete")],
    stops: ["doctl compute droplet delete a -f", "oci compute instance terminate --instance-id a"],
    passes: ["doctl compute droplet list", "hcloud context delete a"],
  },
];
