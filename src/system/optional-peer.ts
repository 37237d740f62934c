/**
 * Loads a package that a default install leaves out; or several, with spaces between their names.
 *
 *     const { init } = await importPeer("z3-solver", "shield diff", () => import("z3-solver"));
 */
export async function importPeer<Module>(name: string, feature: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const [needs, them] = [name.replaceAll(" ", " and "), name.includes(" ") ? "them" : "it"];
    throw new Error(`${feature} needs ${needs}; install ${them} beside shieldlang with: npm install ${name}`, {
      cause,
    });
  }
}
