import { hash } from "node:crypto";

/** The hex SHA-256 of the text in UTF-8. */
export const sha256 = (text: string): string => hash("sha256", text, "hex");
