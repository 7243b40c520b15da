const TOKENS =
  /\b(gh[pousr]_\w{30,}|github_pat_\w{30,}|npm_\w{30,}|sk-[\w-]{24,}|[sr]k_live_\w{16,}|xox[abprs]-[\w-]{10,}|AKIA[A-Z0-9]{16})\b|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*PRIVATE KEY-----/g;

/** Hides well-known token shapes, passwords in URLs, and the values of variables named like secrets. */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv): string {
  let masked = text.replace(TOKENS, '***').replace(/(:\/\/[\w.%-]{1,100}:)[\w.%~!$&*+=-]{1,200}@/g, '$1***@');
  for (const [name, value] of Object.entries(env)) {
    // A plain word or a number would also hide text that is no secret, and break reports.
    const distinctive =
      value !== undefined && value.length >= 8 && !/^([a-z]{1,15}|\d+)$|["\\]/i.test(value) && !value.startsWith('/');
    if (distinctive && /TOKEN|SECRET|PASSWORD|CREDENTIAL|(API|PRIVATE|ACCESS)_?KEY/i.test(name))
      masked = masked.replaceAll(value, '***');
  }
  return masked;
}
