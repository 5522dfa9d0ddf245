import { Basket } from "./basket";
import { checkout } from "./checkout";
import { menu } from "./menu";
import { BakersDozen } from "./offers/bakers-dozen";
import { Breakfast } from "./offers/breakfast";
import { ClosingTime } from "./offers/closing-time";
import { receipt } from "./receipt";

const offers = [new Breakfast(), new BakersDozen(), new ClosingTime()];

// Two baguettes at half price should cost €2.15. The till says €2.16.
const basket = new Basket(18).add(menu.baguette, 2);
const bill = checkout(basket, offers);

console.log(receipt(bill));
