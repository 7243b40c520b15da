/** Token shapes that no ordinary text has, by what they are. */
export const SECRET_SHAPES = {
  'GitHub token': /\b(gh[pousr]_\w{30,}|github_pat_\w{30,})/g,
  'npm token': /\bnpm_[A-Za-z0-9]{30,}/g,
  'API key': /\bsk-[\w-]{24,}/g,
  'Stripe key': /\b([sr]k_live_|whsec_)\w{16,}/g,
  'Slack token': /\bxox[abprs]-[\w-]{10,}/g,
  'AWS access key': /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  'Google API key': /\bAIza[\w-]{35}/g,
  'GitLab token': /\bglpat-[\w-]{20,}/g,
  'private key': /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*PRIVATE KEY-----/g,
} satisfies Record<string, RegExp>;

/** Hides well-known token shapes, and passwords in URLs. */
export const maskShapes = (text: string): string =>
  Object.values(SECRET_SHAPES)
    .reduce((result, shape) => result.replace(shape, '***'), text)
    .replace(/(:\/\/[\w.%-]{0,100}:)(?!\*{3}~[a-z]{2}@)[\w.%~!$&*+=-]{1,200}@/g, '$1***@');

/** The same, and what a command line gives as a secret by its name alone. For text that an agent wrote. */
export const maskCredentials = (text: string): string =>
  maskShapes(text)
    .replace(/\b(\w{0,40}(?:TOKEN|SECRET|PASSW(?:OR)?D|API_?KEY|CREDENTIAL)\w{0,40}=)("[^"]*"|'[^']*'|[^\s"']+)/gi, '$1***')
    .replace(/(--(?:token|password|secret|api-?key)[= ]|\b(?:Bearer|Authorization: Basic) )[^\s"']+/gi, '$1***');
