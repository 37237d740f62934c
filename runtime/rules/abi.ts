/** Goes up whenever generated code and the runtime would no longer understand each other. */
export const ABI = 1;

export function requireAbi(built: number): void {
  if (built === ABI) return;
  throw new Error(
    `This policy was built for shieldlang runtime ABI ${built}, but ${ABI} is installed. Run shield build again.`,
  );
}
