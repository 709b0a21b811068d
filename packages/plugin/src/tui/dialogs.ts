import type { Choice, TuiApi } from "./host.js";
import { plain } from "./plain.js";

/** The host's dialogs as promises. One that the user dismisses never settles, which ends the picker. */
export class Dialogs {
  constructor(private readonly ui: TuiApi["ui"]) {}

  choose<T>(title: string, options: Choice<T>[], current?: T): Promise<T> {
    return new Promise((resolve) => {
      const onSelect = ({ value }: Choice<T>): void => {
        this.ui.dialog.clear();
        resolve(value);
      };
      this.ui.dialog.replace(() => this.ui.DialogSelect({ title, options, current, onSelect }));
    });
  }

  confirm(title: string, message: string): Promise<void> {
    return new Promise((onConfirm) =>
      this.ui.dialog.replace(() => this.ui.DialogConfirm({ title, message, onConfirm })),
    );
  }

  tell(text: string, variant: "info" | "success" | "error"): void {
    const lines = text.split("\n", 4).map((line) => plain(line, 200));
    this.ui.toast({ title: "iDumb", message: lines.join("\n"), variant });
  }
}
