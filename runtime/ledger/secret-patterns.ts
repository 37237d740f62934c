/** How the name of a variable, option, header or field ends when its value is a credential. */
export const SECRET_NAME =
  "(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|account|auth|license|master|encryption|signing|subscription|app)[-_]?key|_key(?:_base)?|_pwd|_pat|(?<![a-z])(?:pass|auth|sig|signature|jwt|bearer))";

/**
 * Each pattern's first group says that a credential follows, and the rest of its match is that credential.
 * Whatever can be scanned more than once is bounded, so that a search takes linear time.
 */
export function secretPatterns(): RegExp[] {
  // A value ends before anything that a shell would run, so that masking cannot hide a command.
  const bare = "(?!\\$)[^\\s'\"`;&|<>()]+";
  const quoted = (quote: string): string => `${quote}(?:[^${quote}\`\\s(]+|[^${quote}\`;&|\\n(]+)${quote}`;
  const value = `(?:${quoted("'")}|(?!"\\$)${quoted('"')}|['"]?${bare})`;
  const after = (flags: string, ...leads: string[]): RegExp => new RegExp(`(${leads.join("|")})${value}`, flags);
  const optionOf = (programs: string, option: string): string => `\\b(?:${programs})(?= )[^;&|\\n]{0,500}? ${option}`;
  const scheme = "(?:bearer|basic|token|digest|bot|apikey|negotiate) +";
  const quote = "\\\\?[\"']";

  return [
    after("gi", `${SECRET_NAME}=`, `(?<!\\S)--?(?!no-)[\\w-]{0,40}${SECRET_NAME} +(?![ -])`),
    after(
      "gi",
      `(?<![^"'])(?:[\\w-]{1,40}-${SECRET_NAME}|api-?key|token|password): ?`,
      `authorization(?:${quote})? ?[:=] ?(?:${quote})?(?:${scheme})?(?! |${scheme})`,
      "\\bbearer +(?=[\\w.~+/=-]{16})",
      "\\b(?:identified by|password) +(?=')",
      `\\bset [\\w./:@-]{0,100}${SECRET_NAME} +(?![ -])`,
    ),
    after(
      "g",
      optionOf("curl|https?|xh", "(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?user[ =])(?=[^\\s:]{0,100}:)"),
      optionOf("mysql\\w{0,8}|mariadb[\\w-]{0,8}|7z", "-p"),
      optionOf("sshpass|mongo\\w{0,8}|login", "-p ?"),
      optionOf("sqlcmd|zip|unzip", "-P ?"),
      optionOf("redis-cli", "-a "),
      optionOf("secret set", "(?:-b|--body)[ =]"),
      optionOf("openssl", "(?:-k |pass:)"),
      "[?&](?:key|code)=",
      "\\b(?:echo|printf) (?:-n |'?%s'? )?(?=[^|\\n]{1,500}\\|[^|;&\\n]{0,200}(?:-stdin|--with-token|sudo -S))",
    ),
    after("g", optionOf("curl", "(?:-b|--cookie) (?=[^\\s=]{1,100}=)")),
    new RegExp(`(${SECRET_NAME}${quote} ?: ?${quote})[^"'\\\\\`\\n(]+`, "gi"),
    /((?<![^"'])cookie: ?)[^'"$`\n]+/gi,
    /(:\/\/[^\s:/'"]{0,200}:)[^\s/'"`]{1,1000}(?=@)/g,
    /(https?:\/\/)[\w.~-]{16,1000}(?=(?::|:x-oauth-basic)?@)/g,
    /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g,
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w+/=\r\n\\]+/g,
    /((?<![\w/.-])(?:gh[pousr]_|github_pat_|glpat-|(?:npm|hf)_(?=[A-Za-z0-9]{30})|pypi-AgE|xox[abeprs]-|sk-|[sr]k_(?:live|test)_|AIza|A[KS]IA|ya29\.|hvs\.|dop_v1_|SG\.|eyJ))[\w.-]{16,}/g,
  ];
}
