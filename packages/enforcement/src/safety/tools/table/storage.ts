import { harmOfUnknownProgram } from "../destroying-verb.js";
import type { Tool } from "../tool.js";

const LIST_FIRST = "List what it holds first, and leave the deletion to the user.";

/** Forms that the rule for destroying verbs misses. That rule still judges these programs' other subcommands. */
const TOOLS: Tool[] = [
  {
    names: "vault bao",
    dangers: [
      { commands: ["secrets disable"], what: "deletes every secret of an engine", instead: LIST_FIRST },
      { commands: ["auth disable"], what: "removes a way to log in, and revokes its tokens", instead: LIST_FIRST },
      { commands: ["operator raft snapshot restore"], what: "replaces every secret with those of a snapshot" },
    ],
    stops: [
      "vault secrets disable kv",
      "vault auth disable userpass/",
      "vault operator raft snapshot restore a.snap",
      "vault kv destroy -versions=1 secret/a",
    ],
    passes: ["vault kv get secret/delete", "vault operator raft snapshot save a.snap"],
  },
  {
    names: "gpg gpg2",
    dangers: [
      {
        flags: "--delete-secret-key --delete-secret-keys --delete-secret-and-public-key",
        what: "deletes a private key",
        instead: "Export the key first.",
      },
    ],
    stops: ["gpg --batch --delete-secret-keys A1"],
    passes: ["gpg --list-secret-keys"],
  },
  {
    names: "rabbitmqctl",
    dangers: [{ commands: ["reset|force_reset"], what: "deletes a broker's queues, messages and users" }],
    stops: ["rabbitmqctl reset"],
    passes: ["rabbitmqctl list_queues"],
  },
  {
    names: "lvremove vgremove",
    rehearsals: "-t --test",
    dangers: [{ what: "removes volumes with the data in them", instead: LIST_FIRST }],
    stops: ["sudo lvremove -f vg/data"],
    passes: ["lvremove --test vg/data"],
  },
  {
    names: "hdfs hadoop",
    dangers: [{ flags: "-rm -rmr -expunge -format", what: "deletes files from a cluster", instead: LIST_FIRST }],
    stops: ["hdfs dfs -rm -r /data", "hdfs namenode -format"],
    passes: ["hdfs dfs -ls -R /data"],
  },
  {
    names: "duplicity",
    dangers: [{ commands: ["remove-*"], flags: "--force", what: "deletes backups", instead: "Leave out --force." }],
    stops: ["duplicity remove-older-than 1M s3://a --force"],
    passes: ["duplicity remove-older-than 1M s3://a"],
  },
  {
    names: "s3cmd mc mcli s5cmd",
    dangers: [
      {
        commands: ["sync|mirror"],
        flags: "--delete-removed --remove --delete",
        what: "deletes whatever the destination has and the source lacks",
        instead: "Add --dry-run first.",
      },
    ],
    stops: ["s3cmd sync --delete-removed . s3://a", "mc mirror --remove a s3/b"],
    passes: ["mc mirror a s3/b"],
  },
  {
    names: "tarsnap",
    dangers: [{ flags: "-d --nuke", what: "deletes backups", instead: LIST_FIRST }],
    stops: ["tarsnap -d -f a"],
    passes: ["tarsnap --list-archives"],
  },
  {
    names: "nodetool",
    dangers: [{ commands: ["clearsnapshot"], what: "deletes backups", instead: LIST_FIRST }],
    stops: ["nodetool clearsnapshot --all"],
    passes: ["nodetool listsnapshots"],
  },
  {
    names: "dvc",
    rehearsals: "--dry",
    dangers: [{ commands: ["gc"], what: "deletes earlier versions of data files", instead: "Add --dry first." }],
    stops: ["dvc gc -w --cloud"],
    passes: ["dvc gc -w --dry"],
  },
];

export const STORAGE: Tool[] = [
  ...TOOLS.map((tool) => ({ ...tool, judge: harmOfUnknownProgram })),
  {
    names: "virsh",
    dangers: [
      { commands: ["vol-delete|vol-wipe|pool-delete|snapshot-delete"], what: "deletes a virtual machine's storage" },
      { commands: ["undefine"], flags: "--remove-all-storage --storage", what: "deletes a virtual machine's storage" },
    ],
    stops: ["virsh undefine a --remove-all-storage"],
    // Despite its name, this only switches the machine off.
    passes: ["virsh destroy a"],
  },
  {
    names: "userdel deluser",
    dangers: [{ flags: "-r --remove --remove-home --remove-all-files", what: "deletes a user's home folder" }],
    stops: ["ssh web sudo userdel -r deploy"],
    passes: ["userdel deploy"],
  },
  {
    names: "wsl",
    dangers: [
      { flags: "--unregister", what: "deletes a Linux system with all its files", instead: "Export it first." },
    ],
    stops: ["wsl --unregister Ubuntu"],
    passes: ["wsl --shutdown"],
  },
  {
    names: "crontab",
    valued: "-u",
    dangers: [{ flags: "-r", what: "deletes all of a user's scheduled jobs", instead: "Save crontab -l first." }],
    stops: ["crontab -r"],
    passes: ["crontab -u root jobs.txt"],
  },
];
