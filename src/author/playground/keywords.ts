// The build replaces this module with its value, which keeps the parser out of the page's own script.
import { Keyword } from "../../../grammar/tokens.ts";

export const KEYWORDS: readonly string[] = Object.keys(Keyword);
