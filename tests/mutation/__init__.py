"""The mutation campaign: does one wrong result turn a green test red?"""
