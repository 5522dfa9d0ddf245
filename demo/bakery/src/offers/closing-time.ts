import type { Basket } from "../basket";
import { type Cents, percent, sum } from "../money";
import type { Offer } from "../offer";

/** From five o'clock, bread is half price. */
export class ClosingTime implements Offer {
  readonly label = "Closing time";

  saving(basket: Basket): Cents {
    const loaves = basket.hour >= 17 ? basket.prices("bread") : [];
    return sum(loaves.map((price) => percent(50, price)));
  }
}
