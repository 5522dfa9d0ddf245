import type { Basket } from "../basket";
import { type Cents, sum } from "../money";
import type { Offer } from "../offer";

/** Every thirteenth pastry is free. */
export class BakersDozen implements Offer {
  readonly label = "Baker's dozen";

  saving(basket: Basket): Cents {
    const pastries = basket.prices("pastry");
    const free = Math.floor(pastries.length / 13);
    return sum(pastries.slice(0, free));
  }
}
