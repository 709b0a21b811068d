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
  return `<!-- IDUMB:${safeName(name)} -->`;
}

/** Puts `body`, which the caller has escaped, between a pair of markers. */
export function frame(name: string, body: string): string {
  return `${marker(name)}\n${body}\n<!-- /IDUMB:${safeName(name)} -->`;
}

/** Removes the markers that a model echoed, and keeps the words between them. */
export function stripMarkers(text: string): string {
  if (!text.includes("IDUMB:")) return text;
  const rest = text.replace(WHOLE_MARKER, "");
  // Removing one marker can join the halves of another, which is then escaped.
  return rest.search(WHOLE_MARKER) < 0 ? rest : escapeMarkers(rest);
}

function safeName(name: string): string {
  return name.replace(/[<>\r\n]|--+/g, "_");
}
