// What masking knows of programs. A program that is in none of these is taken to be one that may be given a password.

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Their arguments are files, patterns and revisions, whatever words are in them. */
export const PLAIN = setOf(`
  [ test cd pushd ls tree cat head tail less wc stat file du df mkdir rmdir rm cp mv ln touch chmod chown tar diff cmp
  patch find fd grep egrep fgrep rg ag sort uniq cut tr tee awk sed which type man ps pgrep kill lsof read
  echo printf git go gofmt tsc pytest vitest jest make`);

/** Their `-p` is a port, a project, a package or a prompt. */
export const OTHER_USE_OF_P = setOf(
  "ssh scp rsync docker podman cargo node npx npm pnpm yarn perl ruby python python3 claude pi tmux",
);

/** They run the command that follows their own options. */
export const WRAPPERS = setOf("sudo doas env time nice nohup timeout exec xargs builtin command");

export const SHELLS = setOf("sh bash zsh dash ksh");

/** They hand their arguments to a shell. */
export const SCRIPT_RUNNERS = setOf("ssh eval watch");

/** They write their arguments to their output. */
export const PRINTERS = setOf("echo printf print yes");

/** The options, other than those with a telling name, whose value is a credential. */
export const SECRET_OPTIONS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    "mysql mysqldump mysqladmin mariadb mongo mongosh mongodump sshpass 7z 7za rar unrar useradd usermod": "-p",
    "sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub": "-P",
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd": "-w -s -a",
    "redis-cli valkey-cli": "-a",
    "dotnet nuget choco": "-k",
    "influx k3s": "-t",
    "gitlab-runner": "-r -t",
    "snmpget snmpwalk snmpset": "-c -A -X",
    "ssh-keygen": "-N -P",
    curl: "-b",
    openssl: "-k -K -hmac -passin -passout",
  }).flatMap(([programs, options]) => Array.from(setOf(programs), (program) => [program, setOf(options)] as const)),
);

/** Commands that take a credential by its place alone, and have no word for it in their names. */
export const POSITIONAL =
  /^(?:net use|mc alias set|cloudflared service install|networksetup -setairportnetwork|cf auth|drush upwd|(?:redis|valkey)-cli .*?\b(?:auth|setuser)|net user)\b/i;

/** Each of these is both what a command deals in and what it does. */
const SECRET_ACTS = "login signin unlock unseal authenticate register signup encrypt decrypt obscure";

/** A command with one of these in its name, a subcommand or an option deals in secrets. */
export const TOPICS = setOf(`
  secret secrets secretsmanager parameter password passwd htpasswd mkpasswd smbpasswd chpasswd passphrase credential
  credentials token authtoken auth apikey secure vault keyvault keychain keyring keytool env variable variables user
  ${SECRET_ACTS}`);

export const STORING_VERBS = setOf(
  `set setx put add create store save write insert update change activate reset convert passwd ${SECRET_ACTS}`,
);
export const READING_VERBS = setOf("get list ls show view read describe status delete remove rm logout run");

/** Options that say who or where, and not with what. */
export const NAMING_OPTION =
  /^-(?:[uUnhR]|-(?:.*-)?(?:user|username|name|namespace|id|host|hostname|region|profile|repo|env|type))$/;

/** A run of words with one of these, and no option, is a sentence. */
export const SENTENCE_WORDS = setOf("the a an is are was were be has have for of to with that this it not and or may");
