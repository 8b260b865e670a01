"""A ResNet-18 trained on ImageNet, downloaded from the Hugging Face hub on first use."""

from typing import Any

import timm
import torch

# Each of Ovid's jobs has an interpreter of its own.
torch.set_num_threads(1)
MODEL = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
MEAN, DEVIATION = (torch.tensor(MODEL.pretrained_cfg[key]) for key in ("mean", "std"))
CLASSES = timm.data.ImageNetInfo()


def label(image: Any) -> str:
    """`image` is a NumPy array of 224 x 224 x 3 bytes."""
    batch = ((torch.from_numpy(image) / 255 - MEAN) / DEVIATION).permute(2, 0, 1)[None]
    with torch.inference_mode():
        return str(CLASSES.index_to_description(int(MODEL(batch).argmax())))
