/** How a secret file is read. `listed` is one that only `secrets.files` names. */
export type FileKind = "env" | "key" | "credentials" | "listed";

/** A file that shows what to put in a secret file, or code, or a file that is encrypted or public. */
const HOLDS_NONE =
  /(^|[._-])(examples?|samples?|templates?|tpl|tmpl|dist|defaults?|schema)([._-]|$)|\.([cm]?[jt]sx?|py|rb|go|rs|md|pub|enc|gpg|age|vault)$/;

const ENV = /^\.env(rc)?([._-].*)?$|\.env$|^\.(dev\.vars|flaskenv|secrets?)$/;
const KEY = /^id_(rsa|dsa|ecdsa|ed25519)|\.(pem|key|p8)$|_(rsa|ecdsa|ed25519)$/;
const CREDENTIALS = [
  /^[._]netrc$|^\.(npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|git-credentials|s3cfg|boto|dockercfg|vault-token|terraformrc)$/,
  /^(credentials|kubeconfig|auth\.json)$|\.tfvars(\.json)?$/,
  /(^|[._-])(credentials?|secrets?)([._-].*)?\.(json|ya?ml|toml|ini|properties)$/,
  /(service[_-]?account.*|adminsdk.*|(^|[._-])(sa|key|keyfile)|^[a-z][a-z\d-]+-[\da-f]{12})\.json$/,
];
const CREDENTIALS_BY_FOLDER = /\/(\.docker\/config\.json|\.kube\/config|gh\/hosts\.yml)$/;

/** What a file's name says of it. `path` has `/` between its parts. */
export function kindByName(path: string): FileKind | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();

  const kind = kindOf(name, path);
  return kind && !HOLDS_NONE.test(name) ? kind : undefined;
}

function kindOf(name: string, path: string): FileKind | undefined {
  if (ENV.test(name)) return "env";
  if (KEY.test(name) || /\/\.ssh\/(?!config|known_hosts|authorized_keys)[^/]+$/.test(path)) return "key";

  const isCredentials = CREDENTIALS.some((pattern) => pattern.test(name)) || CREDENTIALS_BY_FOLDER.test(path);
  return isCredentials ? "credentials" : undefined;
}
