/** UTF-16 code units in one source file. */
export const MAX_SOURCE_LENGTH = 4 * 1024 * 1024;

/** Brackets, prefix operators and `? :` inside one another. */
export const MAX_NESTING = 128;

/** Levels in the tree of one expression or type; each link of `a + b + c` or `a.b.c` adds one. */
export const MAX_HEIGHT = 256;

/** The parser gives up on a file after this many errors. */
export const MAX_SYNTAX_ERRORS = 50;
