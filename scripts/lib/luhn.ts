/** Tells whether digits end in the right check digit, as every payment card's number does. */
export function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const term = Number(digits[digits.length - 1 - place]) * (place % 2 === 0 ? 1 : 2);
    sum += term > 9 ? term - 9 : term;
  }
  return sum % 10 === 0;
}
