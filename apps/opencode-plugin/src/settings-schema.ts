import { settingsJsonSchema } from "@idumb/core";

export default settingsJsonSchema();
