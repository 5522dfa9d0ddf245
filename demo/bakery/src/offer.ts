import type { Basket } from "./basket";
import type { Cents } from "./money";

/** A reason to pay less. Offers never combine: the best one wins. */
export interface Offer {
  readonly label: string;

  /** What this offer takes off the basket, or 0. */
  saving(basket: Basket): Cents;
}
