/** Compiles only if every value of `From` is a value of `To`. */
export type Fits<From extends To, To> = [From, To];

export type Holds<Claim extends true> = Claim;

/** A caller may have built values of a type as well as read them. The keys are compared to catch a lost optional one. */
export type IsCompatible<Released, Now> = [Released, Now, keyof Released] extends [Now, Released, keyof Now]
  ? true
  : false;
