const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The Bash line that runs exactly this argv. */
export const quoteArgv = (argv: readonly string[]): string =>
  argv.map((word, index) => (index === 0 && /^\w+=[^']*$/.test(word) ? `'${word}'` : quote(word))).join(" ");
