/**
 * iDumb frames what it adds to a prompt in HTML comments, such as `<!-- IDUMB:ANCHORS -->`.
 * Text from people, models and files is escaped, so that it can neither close a frame nor forge one.
 */
const MARKER_OPENING = /<(?=!--[\s/]{0,40}IDUMB)/gi;
const MARKER_NAME = /(IDUMB):(?=[A-Z]{4})/g;
const WHOLE_MARKER = /<!--[ \t]{0,8}\/?IDUMB:[^\n<>]{0,200}-->(?:\r?\n)?/g;

/** Leaves every other character as it is, so that a rule about HTML comments stays word for word. */
export function escapeMarkers(text: string): string {
  return text.replace(MARKER_OPENING, "&lt;").replace(MARKER_NAME, "$1&#58;");
}

export function marker(name: string): string {
  return `<!-- IDUMB:${name.replace(/[<>\r\n]|--+/g, "_")} -->`;
}

/** Puts `body`, which the caller has escaped, between a pair of markers. */
export function frame(name: string, body: string): string {
  return `${marker(name)}\n${body}\n<!-- /IDUMB:${name} -->`;
}

/** Removes the markers that a model echoed, and keeps the words between them. */
export function stripMarkers(text: string): string {
  if (!text.includes("IDUMB:")) return text;
  // Removing one marker can join the halves of another, which is then escaped.
  return text.replace(WHOLE_MARKER, "").replace(WHOLE_MARKER, escapeMarkers);
}
