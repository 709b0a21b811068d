import { IdumbError } from "@idumb/core";
import { setSetting, showSettings, unsetSetting } from "../actions/config.js";
import type { Group } from "./spec.js";

const help = "Show the settings and where each comes from, or change one";

export const configGroup: Group = {
  name: "config",
  help,
  slash: true,
  commands: [
    {
      name: "config",
      help,
      args: [
        { name: "key", help: "A setting such as governance.level, or a group such as budget", optional: true },
        {
          name: "value",
          help: "Its new value. A list takes JSON, or each item in quotes",
          optional: true,
          text: true,
          repeats: true,
          refusesOptions: true,
        },
      ],
      options: [
        { name: "unset", help: "Remove the key from the file" },
        { name: "global", help: "Your own settings, for every project. A project's win" },
      ],
      run(input, context) {
        const key = input.text("key");
        const words = input.list("value");
        const scope = input.has("global") ? "global" : "project";

        if (input.has("unset")) {
          if (key === undefined || words.length > 0)
            throw new IdumbError("usage", "--unset takes one key, and no value.");
          return unsetSetting(context, key, scope);
        }
        if (key === undefined || words.length === 0) return showSettings(context, key, scope);

        return setSetting(context, key, words, scope);
      },
    },
  ],
};
