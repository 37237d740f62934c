// Each pattern's first group says that a credential follows, and the rest of its match is that credential.
// If there is no rest, the credential is the shell word that comes next.
// Whatever can be scanned more than once is bounded, so that a search takes linear time.

/** Compiling them all takes longer than a hook can spare, so one is compiled only for a text with one of its hints. */
export interface SecretPattern {
  /** In lower case. */
  readonly hints: readonly string[];
  readonly source: string;
  readonly flags: string;
  /** It stops at an operator, and must not take a quoted one for the end of a command. */
  readonly withinCommand?: true;
  compiled?: RegExp;
}

/** How the name of a variable, option, header or field ends when its value is a credential. */
const SECRET_NAME =
  "(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|account|auth|license|master|encryption|signing|subscription|app)[-_]?key|_key(?:_base)?|_pwd|_pat|(?<![a-z])(?:pass|auth|sig|signature|jwt|bearer))";
const NAME_HINTS = "token,secret,pass,credential,key,_pwd,_pat,auth,sig,jwt,bearer";

const TOKEN_PREFIXES =
  "ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-,pypi-AgE,xoxb-,xoxp-,xoxs-,xapp-,sk-,sk_live_,sk_test_,rk_live_,AIza,AKIA,ASIA,ya29.,hvs.,dop_v1_,SG.,eyJ";
const WEBHOOKS = "hooks.slack.com/services/,discord.com/api/webhooks/,api.telegram.org/bot";

const anyOf = (words: string): string => `(?:${words.replaceAll(".", "\\.").replaceAll(",", "|")})`;

const pattern = (hints: string, flags: string, lead: string, secret: string): SecretPattern => ({
  hints: hints.toLowerCase().split(","),
  source: `(${lead})${secret}`,
  flags,
});

/** Whether a field of this name holds a credential. */
export const isSecretField = (name: string): boolean =>
  `${NAME_HINTS},cookie`.split(",").some((hint) => name.toLowerCase().includes(hint)) &&
  new RegExp(`(?:${SECRET_NAME}|authorization|cookie)$`, "i").test(name);

export function secretPatterns(): SecretPattern[] {
  const quote = "\\\\?[\"']";
  const field = `["'][\\w.-]{0,100}${SECRET_NAME}`;
  const textWithout = (end: string): string => `(?:(?!\\$\\()[^${end}\`\\\\\\n])`;
  const scheme = "(?:bearer|basic|token|digest|bot|apikey|negotiate) +";
  const cookie = "[\\w.-]{1,100}=[^\\s;'\"`(]*";

  const after = (hints: string, lead: string, secret = ""): SecretPattern => pattern(hints, "gi", lead, secret);
  const option = (programs: string, lead: string): SecretPattern => ({
    ...pattern(programs, "g", ` (?=${lead})(?<=\\b${anyOf(programs)}[\\w-]{0,8}(?= )[^;&|\\n]{0,2000} )${lead}`, ""),
    withinCommand: true,
  });

  return [
    after(NAME_HINTS, `${SECRET_NAME}=|[?&]key=`),
    after(NAME_HINTS, `${SECRET_NAME}(?:: ?| = )(?=${quote}[^\\s;&|])|\\n[\\w .-]{0,60}${SECRET_NAME}(?::| =) `),
    after(";pwd=", ";pwd="),
    after(NAME_HINTS, `(?<!\\S)(?:--?(?!-|no-)|set )[\\w./:@-]{0,100}${SECRET_NAME} +(?![ -])`),
    after(NAME_HINTS, `(?:(?<![^"' ])[\\w-]{1,40}-${SECRET_NAME}|(?<![^"'])(?:api-?key|token|password)): ?`),
    after(NAME_HINTS, `${field}" ?: ?"`, `(?:\\\\.|${textWithout('"')}){1,4096}(?=")`),
    after(NAME_HINTS, `${field}\\\\" ?: ?\\\\"`, `${textWithout('"')}{1,4096}(?=\\\\)`),
    after(NAME_HINTS, `${field}' ?: ?'`, `${textWithout("'")}{1,4096}(?=')`),
    after("authorization", `authorization(?:${quote})? ?[:=] ?(?:${quote})?(?:${scheme})?(?! |${scheme})`),
    after("bearer", "\\bbearer +", "[\\w.~+/=-]{16,}"),
    after("cookie", "\\bcookie: ?", `${cookie}(?:; ?${cookie}){0,100}`),
    after("identified,password", "(?<![\\w-])(?:identified by|password) +(?=')"),
    after("-stdin,--with-token,sudo -S", "\\b(?:echo|printf) (?:-n |'?%s'? )?(?=[^|\\n]{1,500}\\|)"),

    option("curl,http,xh", "(?:-[a-zA-Z]{0,6}[uUa] ?|--(?:proxy-)?user[ =])(?=[^\\s:]{0,100}:)"),
    option("curl", "(?:-b|--cookie) (?=[^\\s=]{1,100}=)"),
    option("mysql,mariadb,7z", "-p"),
    option("mongo,login", "-p ?"),
    after("sshpass", "\\bsshpass +(?:-v +)?-p ?"),
    option("sqlcmd,zip,unzip", "-P ?"),
    option("smbclient,rpcclient", "(?:-U ?|--user[ =])(?=[^\\s%]{1,100}%)"),
    option("ldap", "-w ?"),
    after("vault login", "\\bvault login +(?:-\\S{1,100} +){0,8}(?![ -]|\\w{1,40}=)"),
    after("htpasswd", "\\bhtpasswd +(?=-[a-z]{0,6}b)(?:-[a-z]{1,7} +){1,4}(?:[^\\s;&|]{1,200} +(?=[^\\s;&|>])){1,2}"),
    option("redis-cli", "-a "),
    option("secret set", "(?:-b|--body)[ =]"),
    option("openssl", "(?:-k |pass:)"),

    after("@", "://[^\\s:/'\"]{0,200}:", "(?!\\d*/)[^\\s'\"`]{1,1000}?(?=@[^\\s/'\"`@]*(?![^\\s/'\"`]))"),
    after("@", "https?://", "[\\w.~-]{16,1000}(?=(?::|:x-oauth-basic)?@)"),
    after(WEBHOOKS, anyOf(WEBHOOKS), "[\\w/:-]+"),
    after("private key", "PRIVATE KEY-----(?=[\\r\\n\\\\]+[\\w+/]{32})", "[\\w+/=\\r\\n\\\\]+"),
    after("npm_,hf_", "\\b(?:npm|hf)_", "[a-z0-9]{30,}"),
    pattern(TOKEN_PREFIXES, "g", `(?<![\\w/.-])${anyOf(TOKEN_PREFIXES)}`, "[\\w.-]{16,}"),
  ];
}
