// What only the command lines show: that ESLint or tsc ran, which pass in silence, and that tests were picked by name.

const MAX_COMMANDS = 1000;

/** How npm, yarn, bun and pnpm announce a script's command. */
const ANNOUNCED = /^(?:[>$]|\S+ [\w:-]+\$) (\S.*)/;
const PROGRAM = /(?:^|[\s/"])(eslint|tsc|vitest|jest|biome|pytest|ruff|mypy)(?=[\s"]|$)/;

/** pytest's `file::test`, and the name filters of vitest, jest, Node and Go. */
const SELECTION = /\.py::|\s(?:-t|--test-?name-?pattern|-run)[\s=]/i;

export class Commands {
  /** A command ran only some tests of a file, which a runner's output need not show. */
  selectsTests = false;
  /** For each command line, the known program of each of its steps. */
  private readonly lines: { folder: string; programs: (string | undefined)[] }[] = [];

  add(command: string, folder: string): void {
    this.selectsTests ||= SELECTION.test(command);

    const programs = command.split(/&&|;/).map((step) => PROGRAM.exec(step)?.[1]);

    if (programs.some(Boolean) && this.lines.length < MAX_COMMANDS) this.lines.push({ folder, programs });
  }

  see(line: string, folder: string): void {
    const command = ANNOUNCED.exec(line)?.[1];
    if (command) this.add(command, folder);
  }

  names(program: string): boolean {
    return this.lines.some(({ programs }) => programs.includes(program));
  }

  /** Whether the program was started over this file: as a first step, or before a step that is known to have run. */
  hasStarted(program: string, file: string, hasRun: (later: string) => boolean): boolean {
    return this.lines.some(({ folder, programs }) => {
      const index = programs.indexOf(program);
      if (index < 0 || (folder !== "." && !file.startsWith(`${folder}/`))) return false;

      return index === 0 || programs.slice(index).some((later) => later !== undefined && hasRun(later));
    });
  }
}
