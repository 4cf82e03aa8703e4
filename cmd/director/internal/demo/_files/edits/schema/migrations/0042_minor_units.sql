ALTER TABLE lines ADD COLUMN price_minor bigint;

UPDATE lines SET price_minor = round(price * power(10, decimals))
FROM currencies WHERE currencies.code = lines.currency;
