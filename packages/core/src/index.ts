export { type ErrorKind, errnoOf, IdumbError, messageOf } from "./errors.js";
export * from "./storage/index.js";
export { escapeMarkers, frame, marker, stripMarkers } from "./markers.js";
