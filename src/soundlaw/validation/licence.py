"""Licences as SPDX spells them."""

SPDX_REMEDY = "Use an identifier from https://spdx.org/licenses, such as CC-BY-4.0."


def spdx(licence: str) -> str | None:
    """The expression in its standard spelling, or None if it is not one."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        return licence if licence == "NOASSERTION" else canonicalize_license_expression(licence)
    except InvalidLicenseExpression:
        return None
