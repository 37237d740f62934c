// Each pattern's first group says that a credential follows, and the rest of its match is that credential.
// Whatever can be scanned more than once is bounded, so that a search takes linear time.

/** How the name of a variable, option, header or field ends when its value is a credential. */
export const SECRET_NAME =
  "(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|account|auth|license|master|encryption|signing|subscription|app)[-_]?key|_key(?:_base)?|_pwd|_pat|(?<![a-z])(?:pass|auth|sig|signature|jwt|bearer))";

/** Compiling them all takes longer than a hook can spare, so `search` runs only on a text that has its `hint`. */
export interface SecretPattern {
  readonly hint: RegExp;
  readonly search: RegExp;
}

/** The inside of a quoted value. Text that reads as a command is not one: masking must not hide what ran. */
const inside = (quotes: string): string =>
  `(?![\\s;&|])(?:(?:(?!\\$\\()[^${quotes}\`\\s]){1,4096}|[^${quotes}\`;&|\\n(]{1,4096})(?=[${quotes}])`;

export function secretPatterns(): SecretPattern[] {
  const value = `(?:'${inside("'")}'|"(?!\\$)${inside('"')}"|['"]?(?!\\$)[^\\s'"\`;&|<>()]+)`;
  const quote = "\\\\?[\"']";
  const scheme = "(?:bearer|basic|token|digest|bot|apikey|negotiate) +";
  const named = /token|secret|pass|credential|key|_pwd|_pat|auth|sig|jwt|bearer/i;

  const pattern = (hint: RegExp, lead: string, secret = value): SecretPattern => ({
    hint,
    search: new RegExp(`(${lead})${secret}`, `g${hint.flags}`),
  });
  const option = (programs: RegExp, lead: string): SecretPattern =>
    pattern(programs, `\\b(?:${programs.source})(?= )[^;&|\\n]{0,500}? ${lead}`);

  return [
    pattern(named, `${SECRET_NAME}=|[?&]key=`),
    pattern(named, `(?<!\\S)(?:--?(?!-|no-)|set )[\\w./:@-]{0,100}${SECRET_NAME} +(?![ -])`),
    pattern(named, `(?:(?<![^"' ])[\\w-]{1,40}-${SECRET_NAME}|(?<![^"'])(?:api-?key|token|password)): ?`),
    pattern(named, `${SECRET_NAME}${quote} ?: ?${quote}`, inside("\"'\\\\")),
    pattern(/authorization/i, `authorization(?:${quote})? ?[:=] ?(?:${quote})?(?:${scheme})?(?! |${scheme})`),
    pattern(/bearer/i, "\\bbearer +", "[\\w.~+/=-]{16,}"),
    pattern(/cookie/i, "\\bcookie: ?", "[\\w.-]{1,100}=[^\\s;'\"`(]*(?:; ?[\\w.-]{1,100}=[^\\s;'\"`(]*){0,100}"),
    pattern(/identified|password/i, "(?<![\\w-])(?:identified by|password) +(?=')"),
    pattern(/-stdin|--with-token|sudo -S/, "\\b(?:echo|printf) (?:-n |'?%s'? )?(?=[^|\\n]{1,500}\\|)"),

    option(/curl|https?(?= )|xh/, "(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?user[ =])(?=[^\\s:]{0,100}:)"),
    option(/curl/, "(?:-b|--cookie) (?=[^\\s=]{1,100}=)"),
    option(/mysql\w{0,8}|mariadb[\w-]{0,8}|7z/, "-p"),
    option(/sshpass|mongo\w{0,8}|login/, "-p ?"),
    option(/sqlcmd|zip|unzip/, "-P ?"),
    option(/redis-cli/, "-a "),
    option(/secret set/, "(?:-b|--body)[ =]"),
    option(/openssl/, "(?:-k |pass:)"),

    pattern(/:\/\//, "://[^\\s:/'\"]{0,200}:", "[^\\s/'\"`]{1,1000}(?=@)"),
    pattern(/:\/\//, "https?://", "[\\w.~-]{16,1000}(?=(?::|:x-oauth-basic)?@)"),
    pattern(/:\/\//, "hooks\\.slack\\.com/services/|discord\\.com/api/webhooks/|api\\.telegram\\.org/bot", "[\\w/:-]+"),
    pattern(/PRIVATE KEY/, "PRIVATE KEY-----(?=[\\r\\n\\\\]+[\\w+/]{32})", "[\\w+/=\\r\\n\\\\]+"),
    pattern(
      /[\w.-]{19}/,
      "(?<![\\w/.-])(?:gh[pousr]_|github_pat_|glpat-|(?:npm|hf)_(?=[A-Za-z0-9]{30})|pypi-AgE|xox[abeprs]-|sk-|[sr]k_(?:live|test)_|AIza|A[KS]IA|ya29\\.|hvs\\.|dop_v1_|SG\\.|eyJ)",
      "[\\w.-]{16,}",
    ),
  ];
}
