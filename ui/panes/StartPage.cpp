#include "StartPage.h"

#include "ui/widgets/PlainText.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace heddle::ui {

StartPage::StartPage(QWidget* parent)
    : QWidget(parent)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    const auto centred = [](QLabel* label, const QString& text, double scale) {
        QFont font = label->font();
        font.setPointSizeF(font.pointSizeF() * scale);
        label->setFont(font);
        label->setText(text);
        label->setAlignment(Qt::AlignCenter);
        return label;
    };
    auto* open = new QPushButton(tr("Open a CUDA file…"), this);
    open->setDefault(true);
    open->setMinimumSize(open->sizeHint() + QSize(48, 14));
    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addStretch(2);
    layout->addWidget(centred(newPlainLabel("name", this), "Heddle", 3));
    layout->addWidget(centred(newPlainLabel("purpose", this),
                              tr("Makes a CUDA program compute the same bits faster, and says why."), 1.25));
    layout->addSpacing(12);
    layout->addWidget(open, 0, Qt::AlignCenter);
    layout->addWidget(
        centred(newDimLabel("hint", this), tr("Or drop a .cu file here. Opening a file runs nothing."), 1));
    layout->addStretch(3);
}

} // namespace heddle::ui
