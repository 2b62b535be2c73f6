
// Products of 64 bits, from those of the halves.
#define PRODUCTS(U, I) \
    void umulExtended(U x, U y, out U high, out U low) { \
        U first = (x >> 16) * (y & 0xffffu) + ((x & 0xffffu) * (y & 0xffffu) >> 16); \
        U second = (x & 0xffffu) * (y >> 16) + (first & 0xffffu); \
        high = (x >> 16) * (y >> 16) + (first >> 16) + (second >> 16); \
        low = x * y; \
    } \
    void imulExtended(I x, I y, out I high, out I low) { \
        U upper, lower; \
        umulExtended(U(x), U(y), upper, lower); \
        high = I(upper) - (x >> 31 & y) - (y >> 31 & x); \
        low = I(lower); \
    }

PRODUCTS(uint, int) PRODUCTS(uvec2, ivec2) PRODUCTS(uvec3, ivec3) PRODUCTS(uvec4, ivec4)
