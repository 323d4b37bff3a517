// Checks one order: shop_test PRICE COUPON GRAMS home|abroad EXPECTED_CENTS

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

long total(const char* price, const char* code, long grams, int abroad);

int main(int count, char** words) {
  if (count != 6) return 2;
  const long cents = total(words[1], words[2], atol(words[3]), strcmp(words[4], "abroad") == 0);
  if (cents == atol(words[5])) return 0;
  printf("expected %s cents but got %ld\n", words[5], cents);
  return 1;
}
