import { options } from "../../../shell/rule.js";
import { isUnseen, shown } from "../../../shell/text.js";
import type { Program, Programs } from "../scene.js";

/** Writes to the devices among its arguments, when `writes` says so of them. */
const deviceTool =
  (writes: (args: string[]) => boolean): Program =>
  ({ args, at }, scene) => {
    if (!writes(args)) return undefined;

    const { operands } = options(args, "-t -L -n -b --type --label");
    const isKnown = args.some((word) => scene.writesToDevice(word, at));
    const mayBeDevice = operands.some((word) => isUnseen(word) || word.startsWith("/dev/"));

    if (!isKnown && mayBeDevice) scene.report({ kind: "irreversible", what: "may write over a device" });
    return {};
  };

const unless = (flags: string): Program => deviceTool((args) => !options(args).has(flags));
const onlyWith = (form: RegExp): Program => deviceTool((args) => args.some((arg) => form.test(arg)));

/** Makes a file system on a device, or in a file. For `mke2fs`, `-n` asks for a rehearsal. */
const mkfs: Program = (invocation, scene) => {
  const { name, args, at } = invocation;
  if (/ext\d|mke2fs/.test(name) && args.includes("-n")) return undefined;

  const outcome = deviceTool(() => true)(invocation, scene);
  const last = args.at(-1) ?? "";
  if (!last.startsWith("/dev/")) scene.overwrite(last, at);
  return outcome;
};

const wipefs = deviceTool((args) => {
  const { has } = options(args, "-t -o -O");
  return has("-a --all -o --offset") && !has("-n --no-act");
});

/** These name a disk in their own way. */
const erasesDisk =
  (form: RegExp): Program =>
  ({ args }, scene) => {
    if (!form.test(shown(args.join(" "))) || args.some((arg) => /^-whatif$/i.test(arg))) return undefined;

    scene.report(
      args.some(isUnseen) ? { kind: "irreversible", what: "erases a disk" } : { kind: "ruin", what: "erases a disk" },
    );
    return {};
  };

export const DEVICE_TOOLS: Programs = {
  "mkfs newfs mke2fs mkswap mkdosfs mkntfs": mkfs,
  "blkdiscard pvcreate pvremove": unless("--test --dry-run"),
  "fdisk sfdisk gdisk": unless("-l --list -d --dump -s -J --json -n --no-act -V --verify -F -x"),
  sgdisk: onlyWith(/^(-[Zzodn]|--(zap|zap-all|clear|delete|new)\b)/),
  parted: onlyWith(/^(mklabel|mktable|mkpart|rm|resizepart)\b/),
  cryptsetup: onlyWith(/^(luksFormat|luksErase|erase)$/),
  badblocks: onlyWith(/^-[a-z]*w/),
  hdparm: onlyWith(/^--(security-erase|trim-sector|write-sector)/),
  nvme: onlyWith(/^(format|sanitize)$/),
  diskutil: erasesDisk(
    /^(erase(Disk|Volume)|(zero|random|partition)Disk|secureErase|reformat|apfs (delete|erase)\w+) (?!.*ram:)/i,
  ),
  format: erasesDisk(/^[a-z]:( |$)/i),
  "format-volume clear-disk": erasesDisk(/^-/),
  wipefs,
};
