#pragma once

#include "engine/tensor/tensor.h"

#include <QImage>

class QWidget;

namespace gs {

struct SaveRequest {
    QString path; ///< Ends in .npy, .csv, .png or .wav.
    int sampleRate = 16000;
};

/// Asks where to save, among the formats that suit, and returns at once.
void askWhereToSave(QWidget* parent, const QString& name, const Tensor& tensor, bool hasPicture,
                    const std::function<void(const SaveRequest&)>& onChosen);

/// A PNG gets the picture, and the other formats the tensor. Throws, leaving any old file whole.
void saveTensor(const SaveRequest& request, const Tensor& tensor, const QImage& picture);

} // namespace gs
