/**
 * Stands for text that is only known once the line runs, such as `$NAME`. Being a character (ASCII's
 * "substitute"), it survives whatever a policy does to a word, and so reaches the commands inside wrappers.
 */
export const UNKNOWN = "\x1a";

/** A glob for an unknown word that is no option and holds no slash, such as a process id or a date. */
export const SOME_NAME = "?*";

export const isUnknown = (text: string): boolean => text.includes(UNKNOWN);

/** The answer to a question about words that may be unknown. */
export type Fit = "yes" | "no" | "maybe";
