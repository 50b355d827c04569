// What the samples' StartUpController serves.
export const publisher: string | undefined;
