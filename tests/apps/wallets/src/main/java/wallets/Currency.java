package wallets;

public enum Currency {
    EUR,
    USD,
    YEN
}
