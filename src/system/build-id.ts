/** Differs between any two builds that could compile a policy differently. The build fills it in. */
export const buildId: string = "source";
