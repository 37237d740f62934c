/** An Ed25519 key: PEM text or bytes (PKCS #8 or SPKI), a WebCrypto `CryptoKey` or a Node `KeyObject`. */
export type Key = string | Uint8Array | { readonly type: string };

type WebKey = Parameters<typeof crypto.subtle.sign>[1];

const FORMS = {
  private: { format: "pkcs8", usage: "sign", pem: /-----BEGIN PRIVATE KEY-----([^-]+)-----END/ },
  public: { format: "spki", usage: "verify", pem: /-----BEGIN PUBLIC KEY-----([^-]+)-----END/ },
} as const;

export const toBase64 = (bytes: ArrayBuffer): string => btoa(String.fromCharCode(...new Uint8Array(bytes)));
export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (c) => c.charCodeAt(0));

export async function importKey(key: Key, kind: keyof typeof FORMS): Promise<WebKey> {
  const { format, usage, pem } = FORMS[kind];
  try {
    if (typeof key === "object" && "algorithm" in key && (key as WebKey).type === kind) return key as WebKey;
    const body = pem.exec(pemText(key, format))?.[1] ?? "";
    return await crypto.subtle.importKey(format, fromBase64(body), "Ed25519", false, [usage]);
  } catch (cause) {
    throw new Error(`the ${kind} key is not an Ed25519 key in PEM form (BEGIN ${kind.toUpperCase()} KEY)`, { cause });
  }
}

function pemText(key: Key, type: "pkcs8" | "spki"): string {
  if (typeof key === "string") return key;
  if (key instanceof Uint8Array) return new TextDecoder().decode(key);
  return (key as unknown as { export(options: object): string }).export({ type, format: "pem" });
}
