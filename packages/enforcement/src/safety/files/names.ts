import { fillUnseen, shown } from "../../shell/text.js";

const MADE_AGAIN =
  /^(node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.DS_Store|Thumbs\.db|\.(next|nuxt|turbo|tox|venv|cache|gradle)|dist|build|target|coverage)$/;
const LEFTOVER = /(\.(py[co]|py\[[cod]+\]|o|class|tmp|temp|bak|orig|rej|sw[op]|log|pid|tsbuildinfo|egg-info)|.~)$/;
const DISK_DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z*?[]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|a?da\d|root$)|^[\\/]{2}\.[\\/]PhysicalDrive/i;

/** Whether the name alone shows a path to be build output or a leftover, wherever it lies. */
export function isLeftover(word: string): boolean {
  const names = shown(fillUnseen(word, "?")).split("/").filter(Boolean);
  if (names.includes("..")) return false;

  const last = names.findLast((name) => !/^\*+$/.test(name)) ?? "";
  return MADE_AGAIN.test(last) || LEFTOVER.test(last);
}

export function isDiskDevice(word: string): boolean {
  return DISK_DEVICE.test(shown(word));
}
