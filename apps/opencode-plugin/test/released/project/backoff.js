export const wait = 100;
