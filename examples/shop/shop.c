// The till of a small shop. Three lines are wrong, and the comment above each function is right.

#include <ctype.h>
#include <string.h>

// Cents in a price such as "12.50", "12.5" or "12". -1 if it is no price.
long parse_price(const char* text) {
  long cents = 0;
  if (!isdigit(*text)) return -1;
  while (isdigit(*text)) cents = cents * 10 + (*text++ - '0');
  cents *= 100;
  if (*text == '.' && isdigit(text[1])) {
    const int tenths = text[1] - '0';
    if (isdigit(text[2])) {
      cents += tenths * 10 + (text[2] - '0');
      text += 3;
    } else {
      text += 2;
      cents += tenths;
    }
  }
  return *text == '\0' ? cents : -1;
}

// Cents for a parcel: 490 up to 2 kg, then 120 for each kilogram begun. Abroad it is twice that.
long shipping(long grams, int abroad) {
  long cents = 490;
  if (grams > 2000) {
    const long kilograms = (grams - 2000) / 1000;
    cents += 120 * kilograms;
  }
  if (abroad) {
    cents *= 2;
  }
  return cents;
}

struct Coupon {
  const char* code;
  int percent;
};

static const struct Coupon* find_coupon(const char* code) {
  static const struct Coupon kCoupons[] = {{"SPRING", 10}, {"STAFF", 25}};
  for (int i = 0; i < 2; ++i) {
    if (strcmp(kCoupons[i].code, code) == 0) return &kCoupons[i];
  }
  return NULL;
}

// The price with a coupon. A code that is not known changes nothing, and nor does "-" for none.
long discounted(long cents, const char* code) {
  if (strcmp(code, "-") == 0) return cents;
  const struct Coupon* coupon = find_coupon(code);
  if (coupon == NULL) {
    return cents - coupon->percent;
  }
  return cents - cents * coupon->percent / 100;
}

// What the customer pays, or -1 for a bad price. From 100.00 on, shipping at home is free.
long total(const char* price, const char* code, long grams, int abroad) {
  long cents = parse_price(price);
  if (cents < 0) return -1;
  cents = discounted(cents, code);
  if (cents >= 10000 && !abroad) return cents;
  return cents + shipping(grams, abroad);
}
