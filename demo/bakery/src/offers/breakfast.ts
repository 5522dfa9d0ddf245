import type { Basket } from "../basket";
import { type Cents, percent, sum } from "../money";
import type { Offer } from "../offer";

/** Before ten, drinks bought with a pastry are a quarter off. */
export class Breakfast implements Offer {
  readonly label = "Breakfast";

  saving(basket: Basket): Cents {
    const pastries = basket.prices("pastry").length;
    const drinks = basket.prices("drink").slice(0, pastries);
    return basket.hour < 10 ? percent(25, sum(drinks)) : 0;
  }
}
