import { scenariosOn } from "./vitest.project.js";

export default scenariosOn(1);
