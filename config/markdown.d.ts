/** A Markdown import is its text: see the loader in tsup.ts and the plugin in vitest.ts. */
declare module "*.md" {
  const text: string;
  export default text;
}
