/** sha256.wat, which glue.wat passes to the function that ../build.ts wraps the guest in. */
declare const hashText: (wellFormed: string) => string;

/** The hex SHA-256 of the text in UTF-8. */
export const sha256 = (text: string): string => hashText((text as string & { toWellFormed(): string }).toWellFormed());
