/** Levels of an expression, counted through every `let`, constant, function and include that it uses. */
export const MAX_DEPENDENCY_DEPTH = 512;

/** Files that import files that import files. */
export const MAX_IMPORT_DEPTH = 64;

/** The checker gives up after this many errors. */
export const MAX_ERRORS = 100;
