"""aclop's steps of image preprocessing."""

from .. import aclop

aclop("ImgToTensor")(lambda x: x / 255)
aclop("NormalizeV2")(lambda x, mean, deviation, dtype: (x - mean) / deviation)
